(* Each claim of Statement.v has a proof of exactly that type, which assumes nothing. *)
From Plident Require Statement Identifiability Examples.

Definition independence : Statement.independence_claim := Identifiability.independence.
Definition conjecture : Statement.conjecture_claim := Identifiability.conjecture.
Definition total_probability : Statement.total_probability_claim := Identifiability.total_probability.
Definition example : Statement.example_claim := Examples.example_holds.
Definition sharpness : Statement.sharpness_claim := Examples.sharpness.

Print Assumptions independence.
Print Assumptions conjecture.
Print Assumptions total_probability.
Print Assumptions example.
Print Assumptions sharpness.
