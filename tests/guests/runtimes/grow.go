// SPDX-License-Identifier: GPL-2.0-or-later
// Goroutines whose stacks move: they grow in a recursion, and a collection shrinks them.
package main

import (
	"fmt"
	"runtime"
)

//go:noinline
func leaf() int { return 1 }

//go:noinline
func descend(depth int) int {
	if depth == 1 {
		runtime.Gosched()
		return leaf()
	}
	return descend(depth-1) + 1
}

//go:noinline
func wait(results, gate chan int) int {
	results <- descend(2000)
	return <-gate + leaf()
}

//go:noinline
func red(results, gate chan int) { results <- wait(results, gate) }

//go:noinline
func blue(results, gate chan int) { results <- wait(results, gate) + 1 }

func main() {
	results, gate := make(chan int), make(chan int)
	go red(results, gate)
	go blue(results, gate)
	sum := <-results + <-results
	runtime.GC()
	runtime.GC()
	close(gate)
	fmt.Println(sum + <-results + <-results)
}
