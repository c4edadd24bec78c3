// Bot takes a report to a verified fix, through nothing but the client that a test
// generates beside this file. Its arguments are the API's URL, a token and the report.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
)

func main() {
	ctx, wait := context.Background(), new(int64(55))
	client, err := NewClientWithResponses(os.Args[1], WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+os.Args[2])
		return nil
	}))
	if err != nil {
		log.Fatal(err)
	}

	issue := must(client.PostReportWithResponse(ctx, &PostReportParams{IdempotencyKey: new("first")}, NewReport{Title: "Long passwords fail", Body: os.Args[3]})).JSON202
	for issue.Work == "queued" || issue.Work == "running" {
		issue = must(client.GetIssueWithResponse(ctx, issue.Id, &GetIssueParams{Wait: wait})).JSON200
	}
	fmt.Println(*issue.Outcome)

	steps := must(client.GetScenarioWithResponse(ctx, issue.Id, nil)).JSON200.Scenario.Steps
	files := *steps[0].Files
	files["main.tf"] = strings.Replace(files["main.tf"], "16", "96", 1)
	proposal := must(client.ProposeScenarioWithResponse(ctx, issue.Id, nil, NewProposal{Scenario: DraftScenario{Steps: steps}})).JSON202
	for proposal.State == "pending" {
		proposal = must(client.GetProposalWithResponse(ctx, issue.Id, proposal.Id, &GetProposalParams{Wait: wait})).JSON200
	}
	fmt.Println(proposal.State)

	for issue = must(client.GetIssueWithResponse(ctx, issue.Id, nil)).JSON200; issue.Work == "queued" || issue.Work == "running"; {
		issue = must(client.GetIssueWithResponse(ctx, issue.Id, &GetIssueParams{Wait: wait})).JSON200
	}
	fix := must(client.GetFixStatusWithResponse(ctx, issue.Id)).JSON200
	fmt.Println(fix.Status, *fix.Boundaries.FixedIn)
}

func must[T interface{ StatusCode() int }](response T, err error) T {
	if err != nil || response.StatusCode() >= http.StatusMultipleChoices {
		log.Fatalf("%v: %s", err, any(response))
	}
	return response
}
