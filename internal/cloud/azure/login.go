package azure

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/cloud"
	"github.com/reprodesk/reprodesk/internal/cloud/azure/rules"
)

// The identity that every run has. None of it exists anywhere.
const (
	Subscription = "00000000-0000-0000-0000-000000000001"
	client       = "00000000-0000-0000-0000-00000000000b"
	principal    = "00000000-0000-0000-0000-00000000000c"
)

// Env returns the variables that lead azurerm to a proxy, and log it in there.
// Every version from 2.99 on accepts them all. None turns off enhanced validation, as 5.0 refuses the
// old variable for that, and 4.63 refuses the old and the new together.
func Env(proxyURL, caFile string) []string {
	return []string{
		"HTTPS_PROXY=" + proxyURL, "HTTP_PROXY=" + proxyURL, "SSL_CERT_FILE=" + caFile,
		"ARM_SUBSCRIPTION_ID=" + Subscription, "ARM_TENANT_ID=" + rules.Tenant,
		"ARM_CLIENT_ID=" + client, "ARM_CLIENT_SECRET=simulated",
		"ARM_USE_CLI=false", "ARM_USE_MSI=false", "ARM_USE_OIDC=false",
		// From 4.67.0 this spares ten seconds on each poll.
		"GO_AZURE_SDK_SKIP_POLLING_DELAY=true",
	}
}

// login gives anybody a token. It is unsigned: the provider only reads its claims.
func (c *call) login() cloud.Response {
	if !strings.HasSuffix(c.path, "/token") {
		return gap("of the login service, only tokens are simulated")
	}
	const lifetime = 24 * 60 * 60
	now := time.Now().Unix()
	claims, _ := json.Marshal(map[string]any{"oid": principal, "sub": principal, "tid": rules.Tenant, "appid": client, "idtyp": "app", "iat": now, "exp": now + lifetime})
	encode := base64.RawURLEncoding.EncodeToString
	token := map[string]any{
		"token_type": "Bearer", "expires_in": lifetime,
		"access_token": encode([]byte(`{"alg":"none","typ":"JWT"}`)) + "." + encode(claims) + ".",
	}
	if !strings.Contains(c.path, "/v2.0/") {
		token["expires_in"], token["expires_on"] = strconv.Itoa(lifetime), strconv.FormatInt(now+lifetime, 10)
	}
	return cloud.JSON(http.StatusOK, token)
}
