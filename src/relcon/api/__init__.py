"""What programs and commands call: one function for each job, whatever the kind of input."""
