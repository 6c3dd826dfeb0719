"""The factors of a voter's probability in each bloc. `base.Term` says what each provides."""
