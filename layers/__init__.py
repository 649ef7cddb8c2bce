"""What goes into each Lambda layer, its build, and the check that every function fits."""
