"""The steps of `project.yml` that are not commands of spaCy or of eventx."""
