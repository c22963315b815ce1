from benchmarks.harness.runner import main

main()
