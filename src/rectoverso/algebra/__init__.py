"""Is it true? The only user of sympy."""
