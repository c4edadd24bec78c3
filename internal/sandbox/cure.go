package sandbox

import (
	"os"
	"strings"
)

const (
	cureMissing = "Install bubblewrap 0.8 or newer (apt install bubblewrap, dnf install bubblewrap), or put micromamba on PATH"
	cureOld     = "This bubblewrap is too old: install 0.8 or newer, or put micromamba on PATH"
	// cureUbuntu is one command line, since doctor prints each finding on one line.
	cureUbuntu = "AppArmor restricts user namespaces here, as on Ubuntu 24.04 and GitHub's runners. " +
		"To allow them for bubblewrap alone, run: " +
		"sudo apt-get install -y bubblewrap && " +
		"echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && " +
		"sudo apparmor_parser -r /etc/apparmor.d/bwrap"
	cureNamespaces = "User namespaces are not allowed here. In Docker, give the worker's container " +
		"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined; " +
		"on a host, set the sysctl user.max_user_namespaces above 0 and, where it exists, kernel.unprivileged_userns_clone to 1 " +
		"(see docs/sandbox.md)"
)

// appArmorRestricts reads the setting with which Ubuntu takes the capabilities from an ordinary user's namespaces.
func appArmorRestricts() bool {
	setting, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") // Other kernels lack it.
	return strings.TrimSpace(string(setting)) == "1" && os.Geteuid() != 0
}

// cure says what to do about bubblewrap's complaint. Under AppArmor's restriction the
// namespace is made, and whatever bubblewrap does first in it is refused.
func cure(failure string, appArmor bool) string {
	switch {
	case strings.Contains(failure, "Unknown option"):
		return cureOld
	case strings.Contains(failure, "setting up uid map: Permission denied"), strings.Contains(failure, "loopback: Failed RTM_NEW"),
		appArmor && !strings.Contains(failure, "new namespace"):
		return cureUbuntu
	}
	return cureNamespaces
}
