"""What all long work needs: errors, progress and safe writing."""
