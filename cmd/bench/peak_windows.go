package main

import "os"

// peakBytes is not measured on Windows.
func peakBytes(*os.ProcessState) int64 { return 0 }
