// Command fixbench measures how many of the bug fixes in a provider's changelog `reprodesk probe` finds, given
// only the resource and the builds on both sides. It also probes resources whose code did not change, where any difference is false.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

var (
	provider = flag.String("provider", "hashicorp/azurerm", "the provider, which needs a checkout")
	builds   = flag.String("builds", "4.59.0,4.61.0,4.62.0,4.65.0,4.67.0,4.74.0", "the builds to compare, oldest first")
	runs     = flag.Int("runs", 25, "the runs of one round on one resource")
	rounds   = flag.Int("rounds", 3, "the most rounds for one resource; they end once its fixes are found")
	controls = flag.Int("controls", 10, "how many unchanged resources to probe")
	only     = flag.String("only", "", "probe only the resource types that have this in their name")
)

func main() {
	flag.Parse()
	if err := measure(context.Background(), strings.Split(*builds, ",")); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, builds []string) error {
	config, err := toolchain.ConfigFromEnv()
	if err != nil {
		return err
	}
	tc, err := toolchain.New(config)
	if err != nil {
		return err
	}
	r, err := runner.New(ctx, tc)
	if err != nil {
		return err
	}
	repository, _ := tc.Checkout(*provider)
	changelog, err := repository.ReadFile(ctx, builds[len(builds)-1], "CHANGELOG.md")
	if err != nil {
		return fmt.Errorf("reading the changelog from REPRODESK_CHECKOUTS: %w", err)
	}
	fixes, groups, counts := readFixes(string(changelog), builds), map[target][]fix{}, map[sign]int{}
	var targets []target
	for _, f := range fixes {
		if groups[f.target] = append(groups[f.target], f); len(groups[f.target]) == 1 && strings.Contains(f.resource, *only) {
			targets = append(targets, f.target)
		}
	}
	var mu sync.Mutex
	err = lab.InParallel(ctx, len(targets), func(ctx context.Context, i int) error {
		t := targets[i]
		survey := t.search(ctx, reproduce.New(r), groups[t])
		mu.Lock()
		defer mu.Unlock()
		for _, f := range groups[t] {
			counts[f.in(survey)]++
			fmt.Printf("%-8s %s\n", f.in(survey), f.text)
		}
		show(survey)
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("Of %d fixes, %d show as a symptom, and %d more only in what is sent.\n", len(fixes), counts[symptom], counts[traffic])
	control(ctx, reproduce.New(r), targets, builds)
	return nil
}

func (t target) bench(r *reproduce.Reproducer) *lab.Bench {
	opts := lab.Options{Versions: lab.Selection{List: []string{t.before, t.after}}}
	return r.Bench(conclude.Case{Report: report.Report{Provider: *provider}}, opts)
}

// search probes in rounds. The fixes decide only when to stop, and a later round repeats no run.
func (t target) search(ctx context.Context, r *reproduce.Reproducer, fixes []fix) (survey probe.Survey) {
	b := t.bench(r)
	isMissed := func(f fix) bool { return f.in(survey) == missed }
	for round := 0; round < *rounds && t.resource != "" && slices.ContainsFunc(fixes, isMissed); round++ {
		var err error
		if survey, err = probe.Within(ctx, b, t.resource, "", *runs); err != nil {
			fmt.Printf("%s could not be probed: %v\n", t.resource, err)
			break
		}
	}
	return survey
}

// control probes the fixed resources on pairs of builds between which neither their code nor their helpers changed.
func control(ctx context.Context, r *reproduce.Reproducer, targets []target, builds []string) {
	probed, differences := map[string]bool{}, 0
	for _, t := range targets {
		for i := 1; i < len(builds) && len(probed) < *controls && t.resource != "" && !probed[t.resource]; i++ {
			t.before, t.after = builds[i-1], builds[i]
			b := t.bench(r)
			if own, helpers := b.Source(*provider).Changes(ctx, t.resource, t.before, t.after); len(own)+len(helpers) > 0 {
				continue
			}
			survey, err := probe.Within(ctx, b, t.resource, "", *runs)
			if err != nil {
				fmt.Printf("%s could not be probed: %v\n", t.resource, err)
				break
			}
			fmt.Printf("control  %s, %s to %s\n", t.resource, t.before, t.after)
			probed[t.resource], differences = true, differences+show(survey)
		}
	}
	fmt.Printf("On %d unchanged resources, %d differences showed.\n", len(probed), differences)
}

func differs(f probe.Finding) bool {
	return len(f.Versions.Measured(verdict.Affected)) > 0 && len(f.Versions.Measured(verdict.NotAffected)) > 0
}

// show prints what differs between the builds, so that a person can check the count, and returns how much that is.
func show(survey probe.Survey) int {
	findings := slices.DeleteFunc(slices.Clone(survey.Findings), func(f probe.Finding) bool { return !differs(f) })
	for _, f := range findings {
		fmt.Printf("    on %v: %s %.150s\n", f.Versions.Measured(verdict.Affected), f.Sentence, f.Symptom.Signature)
	}
	for _, d := range survey.Differences {
		fmt.Printf("    sent, %s %s: %.200s\n", d.Probe, d.Argument, d.Change)
	}
	fmt.Printf("    %d probes; no configuration for %v\n", survey.Tried, survey.Unprobed)
	return len(findings) + len(survey.Differences)
}
