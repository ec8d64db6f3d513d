"""The two methods that the CEDL paper compares with. Both choose labels first, then members."""
