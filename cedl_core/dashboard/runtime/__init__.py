"""What runs under the pages: sessions, jobs, addresses, saving and security."""
