(* The deletion lemma, and the fact that the probabilities sum to 1.
   Worths need not sum to 1 here, and S is any list of alternatives. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Plident Require Import Statement.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Deletion.
Variable R : realFieldType.
Implicit Types (u : seq R) (S r : seq nat).

Definition positive S u := all (fun a => 0 < u`_a) S.
Definition mass S u := \sum_(a <- S) u`_a.
Definition share S u i := u`_i / mass S u.

Lemma mass_neq0 S u i : positive S u -> i \in S -> mass S u != 0.
Proof.
move=> /allP pos iS; rewrite /mass (big_rem _ iS) /= lt0r_neq0 // ltr_paddr ?pos //.
by rewrite big_seq sumr_ge0 // => a /mem_rem /pos /ltW.
Qed.

Lemma positive_rem S u i : positive S u -> positive (rem i S) u.
Proof. by move=> /allP pos; apply/allP => a /mem_rem /pos. Qed.

(* The probability that i is first and the others are in the order r. *)
Lemma first_place S u i r : i \in S -> perm_eq r (rem i S) ->
  probability u (i :: r) = share S u i * probability u r.
Proof. by move=> iS rS; rewrite /= /share /mass (big_rem _ iS) big_cons (perm_big _ rS). Qed.

Definition insert (i n : nat) r := take n r ++ i :: drop n r.

Lemma perm_insert i n r : perm_eq (insert i n r) (i :: r).
Proof. by rewrite /insert -cat1s perm_catCA cat_take_drop. Qed.

(* The probability that the others are in the order r, wherever i is. *)
Lemma any_place u i r : positive (i :: r) u ->
  \sum_(n < (size r).+1) probability u (insert i n r) = probability u r.
Proof.
elim: r => [|a r IH] pos.
  by rewrite big_ord1 /= big_seq1 mulr1 divff // lt0r_neq0 //; case/andP: pos.
have with_i := mass_neq0 pos (mem_head _ _).
have without_i : mass (a :: r) u != 0 by apply: (mass_neq0 _ (mem_head _ _)); case/andP: pos.
rewrite big_ord_recl.
rewrite (eq_bigr (fun n : 'I__ => u`_a / mass [:: i, a & r] u * probability u (insert i n r))).
  rewrite -mulr_sumr IH; last by case/and3P: pos => /= ->.
  move: with_i without_i; rewrite /= /mass !big_cons.
  move: (u`_i) (u`_a) (\sum_(b <- r) u`_b) => ui ua rest with_i without_i.
  by field; rewrite with_i without_i.
move=> n _; rewrite /= /mass big_cons (perm_big _ (perm_insert i n r)) !big_cons /=.
by rewrite addrCA.
Qed.

(* The combination of the distributions of us, with coefficients c, is zero on rankings of S. *)
Definition vanishes S (us : seq (seq R)) (c : seq R -> R) :=
  forall r, perm_eq r S -> \sum_(u <- us) c u * probability u r = 0.

(* Multiplying by the function (1[i first] - x) of the ranking, and then deleting i. *)
Lemma deletion S us c i x : all (positive S) us -> i \in S ->
  vanishes S us c -> vanishes (rem i S) us (fun u => c u * (share S u i - x)).
Proof.
move=> /allP pos iS zero r rS.
have irS : perm_eq (i :: r) S by rewrite (permPr (perm_to_rem iS)) perm_cons.
have anywhere : \sum_(u <- us) c u * probability u r = 0.
  transitivity (\sum_(n < (size r).+1) \sum_(u <- us) c u * probability u (insert i n r)).
    rewrite exchange_big; apply: eq_big_seq => u /pos pos_u /=.
    by rewrite -mulr_sumr any_place // /positive (perm_all _ irS).
  by apply: big1 => n _; apply/zero/(perm_trans (perm_insert _ _ _)).
transitivity (\sum_(u <- us) c u * probability u (i :: r)
              - x * \sum_(u <- us) c u * probability u r).
  rewrite mulr_sumr -sumrB; apply: eq_bigr => u _.
  by rewrite (first_place u iS rS); ring.
by rewrite anywhere zero // mulr0 subr0.
Qed.

Lemma sum_probability S u : uniq S -> positive S u ->
  \sum_(r <- permutations S) probability u r = 1.
Proof.
move sizeS: (size S) => n; elim: n S sizeS => [|n IH] S sizeS uniqS pos.
  by rewrite (size0nil sizeS) big_seq1.
have nonempty : (0 < size S)%N by rewrite sizeS.
rewrite (perm_big _ (permutationsE nonempty)) big_allpairs_dep undup_id //.
rewrite -[RHS](divff (mass_neq0 pos (mem_nth 0%N nonempty))) mulr_suml.
apply: eq_big_seq => i iS.
rewrite -[RHS]mulr1 -(IH (rem i S)) ?size_rem ?sizeS ?rem_uniq ?positive_rem // mulr_sumr.
by apply: eq_big_seq => r; rewrite mem_permutations; apply: first_place.
Qed.

End Deletion.
