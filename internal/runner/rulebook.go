package runner

import "strings"

// RulesState changes whenever an operator's edit to the simulator's rules could
// change what Fresh says in this process. It fails while they cannot be read.
func RulesState() (string, error) {
	book, err := azureRules()
	var state strings.Builder
	for _, rule := range book {
		state.WriteString(rule.Digest)
	}
	return state.String(), err
}
