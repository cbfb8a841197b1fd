"""relcon checks that the parts of a release, or the receipts of a mission, agree with each other."""
