(* From the separation of one target to independence, and from that to identifiability. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Plident Require Import Statement Deletion Separation.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Components.
Variables (R : realFieldType) (m : nat).
Implicit Types t u : seq R.

Lemma component_positive u : is_component m u -> positive (iota 0 m) u.
Proof.
case/and3P => /eqP <- /(all_nthP 0) pos _.
by apply/allP => a; rewrite mem_iota => /pos.
Qed.

Lemma component_share u a : is_component m u -> share (iota 0 m) u a = u`_a.
Proof.
case/and3P => /eqP <- _ /eqP; rewrite (big_nth 0) /index_iota subn0 /share /mass => ->.
exact: divr1.
Qed.

Lemma component_alike t u : is_component m t -> is_component m u -> alike t (iota 0 m) u -> u = t.
Proof.
move=> is_t is_u /allP same; have /andP [/eqP size_t _] := is_t; have /andP [/eqP size_u _] := is_u.
apply: (@eq_from_nth _ 0) => [|a]; rewrite size_u // => am.
by apply/eqP; rewrite -(component_share a is_t) -(component_share a is_u) same // mem_iota.
Qed.

End Components.

Theorem total_probability : total_probability_claim.
Proof. by move=> R m theta /component_positive; apply/sum_probability/iota_uniq. Qed.

Theorem independence : independence_claim.
Proof.
move=> R m thetas c /allP valid distinct few zero t t_in; have split_t := perm_to_rem t_in.
apply: (@separation _ t (iota 0 m) (rem t thetas)).
- exact: iota_uniq.
- by rewrite size_iota (leq_trans _ few) // (perm_size split_t).
- by rewrite -(perm_all _ split_t); apply/allP => u /valid /component_positive.
- apply/hasPn => u; rewrite mem_rem_uniq // => /andP [differs u_in].
  by apply: contra_neqN differs; apply: component_alike; apply: valid.
by move=> r; rewrite -mem_permutations -(perm_big _ split_t); apply: zero.
Qed.

Section Mixtures.
Variables (R : realFieldType) (m : nat).
Implicit Types M : seq (R * seq R).

(* The weight that M gives to theta: 0 if theta is not one of its components. *)
Definition weight M theta := \sum_(p <- M | p.2 == theta) p.1.

Lemma by_components M thetas r : uniq thetas -> {subset map snd M <= thetas} ->
  mixture_probability M r = \sum_(theta <- thetas) weight M theta * probability theta r.
Proof.
move=> distinct covers; under eq_bigr do rewrite mulr_suml big_mkcond /=.
rewrite exchange_big; apply: eq_big_seq => p /(map_f snd) /covers p_in /=.
by rewrite (bigD1_seq p.2) //= eqxx big1 ?addr0 // => theta; rewrite eq_sym => /negPf ->.
Qed.

Lemma weight_absent M theta : theta \notin map snd M -> weight M theta = 0.
Proof. by move=> absent; apply/big_hasC/hasPn => p /(map_f snd); apply: (memPn absent). Qed.

Lemma weight_present M p : is_mixture m M -> p \in M -> weight M p.2 = p.1.
Proof.
case/and4P => _ _ _ distinct p_in; rewrite /weight (big_rem _ p_in) eqxx /=.
move: distinct; rewrite (perm_uniq (perm_map snd (perm_to_rem p_in))) => /andP [absent _].
by rewrite -/(weight _ _) weight_absent ?addr0.
Qed.

Lemma same_weights M1 M2 : is_mixture m M1 -> is_mixture m M2 -> (size M1 + size M2 <= m)%N ->
  same_distribution m M1 M2 -> {in map snd M1, weight M1 =1 weight M2}.
Proof.
move=> /and4P [_ _ valid1 _] /and4P [_ _ valid2 _] few same theta theta_in.
pose thetas := undup (map snd M1 ++ map snd M2).
have covers1 : {subset map snd M1 <= thetas} by move=> u; rewrite mem_undup mem_cat => ->.
have covers2 : {subset map snd M2 <= thetas} by move=> u; rewrite mem_undup mem_cat orbC => ->.
apply/subr0_eq/(@independence R m thetas (fun u => weight M1 u - weight M2 u)).
- by rewrite (eq_all_r (mem_undup _)) all_cat !all_map; apply/andP.
- exact: undup_uniq.
- by rewrite (leq_trans (size_undup _)) // size_cat !size_map.
- move=> r /same equal; under eq_bigr do rewrite mulrBl.
  by rewrite sumrB -!by_components ?undup_uniq // equal subrr.
exact: covers1.
Qed.

Lemma same_pairs M1 M2 : is_mixture m M1 -> is_mixture m M2 -> (size M1 + size M2 <= m)%N ->
  same_distribution m M1 M2 -> {subset M1 <= M2}.
Proof.
move=> valid1 valid2 few same p p_in.
have := same_weights valid1 valid2 few same (map_f snd p_in); rewrite weight_present //.
have [/mapP [q q_in same_component] | /weight_absent -> zero] := boolP (p.2 \in map snd M2).
  by rewrite same_component weight_present // => ?; rewrite (injective_projections p q).
by case/andP: valid1 => /allP /(_ p p_in); rewrite zero ltxx.
Qed.

(* Slightly more than the conjecture: the two mixtures may have different sizes. *)
Theorem identifiability M1 M2 :
  is_mixture m M1 -> is_mixture m M2 -> (size M1 + size M2 <= m)%N ->
  same_distribution m M1 M2 -> perm_eq M1 M2.
Proof.
move=> valid1 valid2 few same; apply: uniq_perm.
- by case/and4P: valid1 => _ _ _ /map_uniq.
- by case/and4P: valid2 => _ _ _ /map_uniq.
move=> p; apply/idP/idP; apply: same_pairs => //; first by rewrite addnC.
by move=> r /same.
Qed.

End Mixtures.

Theorem conjecture : conjecture_claim.
Proof.
move=> R m k M1 M2 enough valid1 size1 valid2 size2; apply: identifiability => //.
by rewrite (leq_trans _ enough) // mul2n -addnn leq_add.
Qed.
