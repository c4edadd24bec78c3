package azure

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

// The identity that every run has. None of it exists anywhere.
const (
	Subscription = "00000000-0000-0000-0000-000000000001"
	client       = "00000000-0000-0000-0000-00000000000b"
	principal    = "00000000-0000-0000-0000-00000000000c"
)

// env logs azurerm in. Every version from 2.99 on accepts all of it. Enhanced validation stays on,
// because 5.0 refuses the old variable that turns it off, and 4.63 refuses the old and the new together.
var env = []string{
	"ARM_SUBSCRIPTION_ID=" + Subscription, "ARM_TENANT_ID=" + rules.Tenant,
	"ARM_CLIENT_ID=" + client, "ARM_CLIENT_SECRET=simulated",
	"ARM_USE_CLI=false", "ARM_USE_MSI=false", "ARM_USE_OIDC=false",
	// From 4.67.0 this spares ten seconds on each poll, also where sleeps cannot be skipped.
	"GO_AZURE_SDK_SKIP_POLLING_DELAY=true",
}

// login gives anybody a token. It is unsigned: the provider only reads its claims.
func (c *call) login() backend.Response {
	if !strings.HasSuffix(c.path, "/token") {
		return gap("of the login service, only tokens are simulated")
	}
	const lifetime = 24 * 60 * 60
	now := time.Now().Unix()
	claims, _ := json.Marshal(map[string]any{"oid": principal, "sub": principal, "tid": rules.Tenant, "appid": client, "idtyp": "app",
		"iat": now, "exp": now + lifetime})
	encode := base64.RawURLEncoding.EncodeToString
	token := map[string]any{
		"token_type": "Bearer", "expires_in": lifetime,
		"access_token": encode([]byte(`{"alg":"none","typ":"JWT"}`)) + "." + encode(claims) + ".",
	}
	if !strings.Contains(c.path, "/v2.0/") {
		token["expires_in"], token["expires_on"] = strconv.Itoa(lifetime), strconv.FormatInt(now+lifetime, 10)
	}
	return backend.JSON(http.StatusOK, token)
}
