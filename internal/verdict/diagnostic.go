package verdict

import (
	"regexp"

	"github.com/reprodesk/reprodesk/internal/record"
)

var (
	// misfits are the engine's words for a configuration that is incomplete, or
	// made for another version. They show no bug, even where a report pastes one.
	misfits = regexp.MustCompile(`^(Unsupported (argument|block type)|Invalid (resource type|data source|reference)|Reference to undeclared|` +
		`No value for required variable|Duplicate |Invalid provider configuration|Inconsistent dependency lock|Required plugins|` +
		`Failed to load plugin|Incompatible API version|Module not installed|Resource instance managed by newer)`)
	// engines are the other errors that the engine raises by itself.
	engines = regexp.MustCompile(`^(Provider (produced|returned|configuration not present)|Plugin (did not respond|error)|` +
		`Request cancelled|The .* plugin crashed|` +
		`Unsupported attribute|Incorrect attribute value type|Invalid (function argument|index|count argument|for_each argument|` +
		`template interpolation value|operand|dynamic for_each value)|` +
		`Error in function call|Call to unknown function|Cycle|Output refers to sensitive|Insufficient \w+ blocks|Too many \w+ blocks|` +
		`Attempt to |Missing resource instance key|` +
		`Value for unconfigurable attribute|Invalid Configuration for Read-Only Attribute|Invalid or unknown key|Failed to (marshal|decode|` +
		`read)|Unable to Upgrade Resource State)`)
	missingArgument = regexp.MustCompile(`^The argument "(\w+)" is required, but no definition`)
	missingFile     = regexp.MustCompile(`no file exists at`)
	// unsupportedValue is what an older version says of a value that came later.
	unsupportedValue = regexp.MustCompile(`(?i)\b(to|must) be one of\b`)
	// confinement is what the sandbox does to every build, whatever the reporter's machine did.
	confinement = regexp.MustCompile(`(?i)dial (tcp|udp)|no such host|network is unreachable|connection refused|proxyconnect|` +
		`read-only file system|executable file not found`)
	// environment is what the sandbox lacks, and no refusal of the configuration.
	environment = regexp.MustCompile(`(?i)no such (file|host)|dial tcp|permission denied|read-only file system|missing (directory|file)|` +
		`credentials|status ?(code)?[ =:]+[45]\d\d`)
)

// IsMisfit reports whether d says that the configuration is incomplete, or made for another version.
func IsMisfit(d record.Diagnostic) bool {
	return misfits.MatchString(d.Summary) || MissingArgument(d) != "" || missingFile.MatchString(d.Detail)
}

// IsProviders reports whether d is a provider's own error, as far as its words tell.
func IsProviders(d record.Diagnostic) bool { return !IsMisfit(d) && !engines.MatchString(d.Summary) }

// MissingArgument returns the required argument that d says is missing, or "".
func MissingArgument(d record.Diagnostic) string {
	if m := missingArgument.FindStringSubmatch(d.Detail); m != nil {
		return m[1]
	}
	return ""
}
