package main

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// The library leaves two things to the application: opening the browser, and listening for its return.
func signIn() auth.OAuthHandler {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	redirect := "http://" + listener.Addr().String() + "/back"
	returned := make(chan *auth.AuthorizationResult, 1)
	go http.Serve(listener, http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		query := request.URL.Query()
		returned <- &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}
	}))
	return must(auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Agent", RedirectURIs: []string{redirect}},
		},
		RedirectURL: redirect,
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			if err := exec.Command(os.Getenv("BROWSER"), args.URL).Run(); err != nil {
				return nil, err
			}
			return <-returned, nil
		},
	}))
}
