# Compiles the Coq proof, and fails unless every claim of Statement.v is proved without axioms.
COQC ?= coqc
COQFLAGS = -q -noglob -w -notation-overridden,-ambiguous-paths -Q . Plident
PROOFS = Deletion.vo Separation.vo Identifiability.vo Examples.vo
CLAIMS = $(shell grep -c '^Definition [a-z_]*_claim ' Statement.v)

.PHONY: audit kernel clean

audit: $(PROOFS)
	@if grep -nwE 'Admitted|admit' *.v; then echo 'A proof is unfinished.'; exit 1; fi
	$(COQC) $(COQFLAGS) Audit.v > audit.log
	@if [ "$$(cat audit.log)" != "$$(yes 'Closed under the global context' | head -n $(CLAIMS))" ]; \
	then cat audit.log; echo 'A claim rests on an axiom, or is missing from Audit.v.'; exit 1; fi
	@echo 'All $(CLAIMS) claims of Statement.v are proved, with no axiom.'

# Checks the compiled proof and all of MathComp that it loads again, with Coq's standalone checker.
kernel: audit
	coqchk -silent -Q . Plident Plident.Audit

%.vo: %.v
	$(COQC) $(COQFLAGS) $<

Deletion.vo Examples.vo: Statement.vo
Separation.vo: Deletion.vo
Identifiability.vo: Separation.vo

clean:
	rm -f *.vo *.vok *.vos .*.aux audit.log
