"""CEDL: clustering, embedding and discriminant learning. One file a stage."""
