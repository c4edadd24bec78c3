package verdict

import (
	"regexp"

	"github.com/reprodesk/reprodesk/internal/record"
)

var (
	// misfits matches the engine's errors for a configuration that is incomplete or written for another version. Such an error never counts
	// as the bug, even if the report pastes it.
	misfits = regexp.MustCompile(`^(Unsupported (argument|block type)|Invalid (resource type|data source|reference)|` +
		`Reference to undeclared|No value for required variable|Duplicate |Invalid provider configuration|Inconsistent dependency lock|` +
		`Required plugins|Failed to load plugin|Incompatible API version|Module not installed|Resource instance managed by newer)`)
	// engines matches the other errors that come from the engine and not from a provider.
	engines = regexp.MustCompile(`^(Provider (produced|returned|configuration not present)|Plugin (did not respond|error)|` +
		`Request cancelled|The .* plugin crashed|Unsupported attribute|Incorrect attribute value type|` +
		`Invalid (function argument|index|count argument|for_each argument|template interpolation value|operand|dynamic for_each value)|` +
		`Error in function call|Call to unknown function|Cycle|Output refers to sensitive|Insufficient \w+ blocks|Too many \w+ blocks|` +
		`Attempt to |Missing resource instance key|Value for unconfigurable attribute|Invalid Configuration for Read-Only Attribute|` +
		`Invalid or unknown key|Failed to (marshal|decode|read)|Unable to Upgrade Resource State)`)
	missingArgument = regexp.MustCompile(`^The argument "(\w+)" is required, but no definition`)
	missingFile     = regexp.MustCompile(`no file exists at`)
	// unsupportedValue matches an older version's error for a value that only later versions accept.
	unsupportedValue = regexp.MustCompile(`(?i)\b(to|must) be one of\b`)
	// confinement matches the errors that the sandbox causes on every build, by having no network and no programs.
	confinement = regexp.MustCompile(`(?i)dial (tcp|udp)|no such host|network is unreachable|connection refused|proxyconnect|` +
		`read-only file system|executable file not found`)
	// environment matches errors about missing files, network or credentials, which are not a refusal of the configuration.
	environment = regexp.MustCompile(`(?i)no such (file|host)|dial tcp|permission denied|read-only file system|missing (directory|file)|` +
		`credentials|status ?(code)?[ =:]+[45]\d\d`)
)

// IsMisfit reports whether d says that the configuration is incomplete, or made for another version.
func IsMisfit(d record.Diagnostic) bool {
	return misfits.MatchString(d.Summary) || MissingArgument(d) != "" || missingFile.MatchString(d.Detail)
}

// IsProviders reports whether d comes from a provider and not from the engine, as far as its text shows.
func IsProviders(d record.Diagnostic) bool { return !IsMisfit(d) && !engines.MatchString(d.Summary) }

// MissingArgument returns the required argument that d says is missing, or "".
func MissingArgument(d record.Diagnostic) string {
	if m := missingArgument.FindStringSubmatch(d.Detail); m != nil {
		return m[1]
	}
	return ""
}
