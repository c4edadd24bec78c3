// Package chat talks to Anthropic's API and to those that are compatible with OpenAI's, through their makers' SDKs.
// The SDKs' own variables, such as OPENAI_API_KEY, are not read: a key that is set for another program must send no report anywhere.
package chat

import (
	"context"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
)

// timeout leaves a model on a small machine the time to answer.
const timeout = 10 * time.Minute

// The defaults for Anthropic's API.
const (
	AnthropicURL   = "https://api.anthropic.com"
	AnthropicModel = anthropic.ModelClaudeSonnet5_5
)

// Endpoint is a model at an address.
type Endpoint struct{ URL, Key, Model string }

// Anthropic is a model.Chat on Anthropic's Messages API.
type Anthropic Endpoint

// Ask implements model.Chat.
func (a Anthropic) Ask(ctx context.Context, system string, turns []string, maxTokens int64) (reply string, tokens int64, err error) {
	params := anthropic.MessageNewParams{Model: a.Model, MaxTokens: maxTokens, System: []anthropic.TextBlockParam{{Text: system}}}
	for i, turn := range turns {
		say := anthropic.NewUserMessage
		if i%2 == 1 {
			say = anthropic.NewAssistantMessage
		}
		params.Messages = append(params.Messages, say(anthropic.NewTextBlock(turn)))
	}
	client := anthropic.NewClient(
		anthropicoption.WithoutEnvironmentDefaults(), anthropicoption.WithBaseURL(a.URL), anthropicoption.WithAPIKey(a.Key))
	answer, err := client.Messages.New(ctx, params, anthropicoption.WithRequestTimeout(timeout))
	if err != nil {
		return "", 0, err
	}
	for _, block := range answer.Content {
		reply += block.Text
	}
	return reply, answer.Usage.InputTokens + answer.Usage.OutputTokens, nil
}

// OpenAI is a model.Chat on the Chat Completions API, which Ollama and others have too.
type OpenAI Endpoint

// Ask implements model.Chat.
func (o OpenAI) Ask(ctx context.Context, system string, turns []string, maxTokens int64) (reply string, tokens int64, err error) {
	params := openai.ChatCompletionNewParams{Model: o.Model, Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(system)}}
	// OpenAI's reasoning models refuse max_tokens, and Ollama documents no other limit.
	if strings.HasPrefix(o.URL, "https://api.openai.com/") {
		params.MaxCompletionTokens = openai.Int(maxTokens)
	} else {
		params.MaxTokens = openai.Int(maxTokens)
	}
	for i, turn := range turns {
		say := openai.UserMessage[string]
		if i%2 == 1 {
			say = openai.AssistantMessage[string]
		}
		params.Messages = append(params.Messages, say(turn))
	}
	completions := openai.NewChatCompletionService(openaioption.WithBaseURL(o.URL), openaioption.WithAPIKey(o.Key))
	answer, err := completions.New(ctx, params, openaioption.WithRequestTimeout(timeout))
	if err != nil {
		return "", 0, err
	}
	for _, choice := range answer.Choices {
		reply += choice.Message.Content
	}
	return reply, answer.Usage.TotalTokens, nil
}
