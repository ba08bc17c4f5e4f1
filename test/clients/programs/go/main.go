// An agent on the official Go client. That has no loop of its own, so this one gives the model each result's content.
package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"log"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type object = map[string]any

type bearer string

func (key bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(request)
}

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ask(messages, tools []object) []toolCall {
	body := must(json.Marshal(object{"model": "scripted", "messages": messages, "tools": tools}))
	response := must(http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", bytes.NewReader(body)))
	defer response.Body.Close()
	var answer struct {
		Choices []struct {
			Message struct {
				ToolCalls []toolCall `json:"tool_calls"`
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		log.Fatal(err)
	}
	return answer.Choices[0].Message.ToolCalls
}

func partsOf(result *mcp.CallToolResult, err error) (parts []object) {
	if err != nil {
		return []object{{"type": "text", "text": err.Error()}}
	}
	for _, content := range result.Content {
		switch block := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, object{"type": "text", "text": block.Text})
		case *mcp.ImageContent:
			url := "data:" + block.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(block.Data)
			parts = append(parts, object{"type": "image_url", "image_url": object{"url": url}})
		}
	}
	return parts
}

func main() {
	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "go-agent", Version: "1"}, nil)
	transport := &mcp.StreamableClientTransport{Endpoint: os.Getenv("SLUICE_URL")}
	if key := os.Getenv("SLUICE_KEY"); key != "" {
		transport.HTTPClient = &http.Client{Transport: bearer(key)}
	} else {
		transport.OAuthHandler = signIn()
	}
	session := must(client.Connect(ctx, transport, nil))
	defer session.Close()

	var tools []object
	for tool, err := range session.Tools(ctx, nil) {
		tool = must(tool, err)
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.InputSchema}
		tools = append(tools, object{"type": "function", "function": function})
	}

	messages := []object{{"role": "system", "content": session.InitializeResult().Instructions}, {"role": "user", "content": "go"}}
	for calls := ask(messages, tools); len(calls) > 0; calls = ask(messages, tools) {
		messages = append(messages, object{"role": "assistant", "tool_calls": calls})
		for _, call := range calls {
			params := &mcp.CallToolParams{Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)}
			messages = append(messages, object{"role": "tool", "tool_call_id": call.ID, "content": partsOf(session.CallTool(ctx, params))})
		}
	}
}
