// Command fidelity measures the simulated Azure against recordings of the real one, and generates its rules.
//
//	fidelity FOLDER...             scores the built-in rules on the recordings that are held out
//	fidelity -learn FOLDER...      learns from the others, writes the rules and the table of trust, and scores those
//	fidelity -audit FOLDER...      holds the written rules to the recordings that are not held out
//	fidelity -describe FOLDER      writes rules from a checkout of Azure's API specifications
//
// It runs in the repository's root. docs/fidelity.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

var (
	learning   = flag.Bool("learn", false, "generate the learned rules")
	auditing   = flag.Bool("audit", false, "list what the recordings confirm and contradict of the written rules")
	describing = flag.Bool("describe", false, "generate the rules from the API's description")
	tuning     = flag.Bool("tuning", false, "leave the held-out recordings unread, hold out others, and write nothing")
	written    = flag.Bool("written", false, "score the written rules alone")
	misses     = flag.Bool("misses", false, "with -tuning, list the fields that are wrong")
)

const (
	describedFile = "internal/provider/azure/rules/generated/described.zip"
	learnedFile   = "internal/provider/azure/rules/generated/learned.zip"
	trustFile     = "internal/provider/azure/trust.tsv"
	// least is the number of recordings in which a built-in fact must have been seen, unless it can do no harm.
	least = 2
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(folders []string) error {
	switch {
	case len(folders) == 0:
		return errors.New("name at least one folder; see docs/fidelity.md")
	case *describing:
		namespaces, err := describe(folders[0])
		if err != nil {
			return err
		}
		return os.WriteFile(describedFile, rulebook.Pack(namespaces), 0o644)
	}
	book, err := rules.Builtin()
	if *written {
		book, err = rules.Written()
	}
	if err != nil {
		return err
	}
	taught, held, err := load(folders)
	if err != nil {
		return err
	}
	if *auditing {
		for _, c := range learn.Audit(replay(book, taught)) {
			fmt.Printf("%s\t%s\t%d agree\t%d disagree\n", c.Rule, c.Path, c.Agree, c.Disagree)
		}
		return nil
	}
	unlearned := slices.DeleteFunc(slices.Clone(book), (*rulebook.Rule).Learned)
	lessons := replay(unlearned, taught)
	if *learning {
		if book, err = relearn(unlearned, lessons); err != nil {
			return err
		}
	}
	result := score(lessons, replay(book, held))
	for _, name := range slices.Sorted(maps.Keys(result.rows)) {
		fmt.Printf("%s: %s\n", name, result.rows[name])
	}
	if *learning && !*tuning {
		return os.WriteFile(trustFile, []byte(result.trust()), 0o644)
	}
	return nil
}

// relearn returns the book with the rules that the lessons teach.
func relearn(book rulebook.Book, lessons []learn.Recording) (rulebook.Book, error) {
	archive := rulebook.Pack(learn.Rules(lessons, least))
	learned, err := rules.Language.Unpack("learned", archive)
	if err == nil && !*tuning {
		err = os.WriteFile(learnedFile, archive, 0o644)
	}
	return slices.Concat(book, learned), err
}
