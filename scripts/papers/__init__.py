"""The four published methods on public benchmarks."""
