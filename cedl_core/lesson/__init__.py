"""A few short documents taken through the real code, keeping every number on the way."""
