"""Mail: people's addresses, what is news to each of them, and the job that sends it."""
