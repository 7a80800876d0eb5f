"""Makes the public corpora that the benchmarks and slow tests read, from their repositories."""
