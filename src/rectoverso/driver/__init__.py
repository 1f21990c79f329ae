"""What to compile again, from which cache and on which workers."""
