"""YAML to model and back. The only user of yaml."""
