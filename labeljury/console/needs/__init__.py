"""What needs a project's admin. The overview, the API and the digest all show this one list."""
