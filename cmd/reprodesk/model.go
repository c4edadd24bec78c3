package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/model"
	"github.com/reprodesk/reprodesk/internal/draft/model/chat"
	"github.com/reprodesk/reprodesk/internal/reproduce"
)

func addModelFlag(cmd *cobra.Command, readsPrivate *bool) {
	cmd.Flags().BoolVar(readsPrivate, "model-reads-private", false, "let the model, if one is set, read an issue of a private repository")
}

// openModel returns the drafter that the variables name, or nil. There is one in a process, so that there is one budget.
var openModel = sync.OnceValues(func() (draft.Drafter, error) {
	name := strings.TrimSpace(os.Getenv("REPRODESK_MODEL"))
	anthropicKey, openAIURL := secretOf("REPRODESK_ANTHROPIC_TOKEN"), strings.TrimSpace(os.Getenv("REPRODESK_OPENAI_URL"))
	d := &model.Drafter{Name: name, Budget: &model.Budget{}}
	switch {
	case anthropicKey != "" && openAIURL != "":
		return nil, errors.New("both REPRODESK_ANTHROPIC_TOKEN and REPRODESK_OPENAI_URL are set: keep one")
	case anthropicKey != "":
		d.Name = cmp.Or(name, chat.AnthropicModel)
		d.Chat = chat.Anthropic{URL: cmp.Or(os.Getenv("REPRODESK_ANTHROPIC_URL"), chat.AnthropicURL), Key: anthropicKey, Model: d.Name}
	case openAIURL != "" && name != "":
		d.Chat = chat.OpenAI{URL: openAIURL, Key: secretOf("REPRODESK_OPENAI_TOKEN"), Model: name}
	case openAIURL != "" || secretOf("REPRODESK_OPENAI_TOKEN") != "":
		return nil, errors.New("an API like OpenAI's needs REPRODESK_OPENAI_URL, such as http://localhost:11434/v1, and a REPRODESK_MODEL")
	default:
		return nil, nil
	}
	daily := cmp.Or(strings.TrimSpace(os.Getenv("REPRODESK_MODEL_DAILY_TOKENS")), "1000000")
	var err error
	if d.Budget.Daily, err = strconv.ParseInt(daily, 10, 64); err != nil || d.Budget.Daily < 0 {
		return nil, fmt.Errorf("REPRODESK_MODEL_DAILY_TOKENS is %q: write a number like 1000000", daily)
	}
	return d, nil
})

// withModel has the reproducer ask the model last, if one is set and may read the report.
func withModel(r *reproduce.Reproducer, mayRead bool) (*reproduce.Reproducer, error) {
	d, err := openModel()
	if d == nil || !mayRead {
		return r, err
	}
	return r.Lastly(d), nil
}
