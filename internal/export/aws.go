package export

// aws's suite has the package acctest around terraform-plugin-testing.
const (
	aws          = "hashicorp/aws"
	awsFactories = "acctest.ProtoV5ProviderFactories"
	awsPreCheck  = "PreCheck: func() { acctest.PreCheck(ctx, t) }"
)

// acctestRunner returns the start of the call that runs a test case in aws's suite.
func (w *writer) acctestRunner() string {
	w.imports["github.com/hashicorp/terraform-provider-aws/internal/acctest"] = true
	w.setup = append(w.setup, "ctx := acctest.Context(t)")
	return "acctest.ParallelTest(ctx, t, "
}
