// A slow build: with an empty cache, Go compiles its own library first.
package main

import "fmt"

func main() { fmt.Println("done") }
