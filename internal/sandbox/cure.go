package sandbox

import "strings"

const (
	cureMissing = "Install bubblewrap 0.8 or newer (apt install bubblewrap, dnf install bubblewrap), or put micromamba on PATH"
	cureOld     = "This bubblewrap is too old: install 0.8 or newer, or put micromamba on PATH"
	cureUbuntu  = "AppArmor restricts user namespaces here, as on Ubuntu 24.04: install the bubblewrap package and give /usr/bin/bwrap " +
		"a profile that allows userns (see docs/sandbox.md)"
	cureNamespaces = "User namespaces are not allowed here. In Docker, give the worker's container " +
		"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined; " +
		"on a host, set the sysctl user.max_user_namespaces above 0 and, where it exists, kernel.unprivileged_userns_clone to 1 (see docs/sandbox.md)"
)

// cures maps bubblewrap's complaints to what to do. The first match wins.
var cures = []struct{ complaint, cure string }{
	{"Unknown option", cureOld},
	{"setting up uid map: Permission denied", cureUbuntu},
	{"loopback: Failed RTM_NEWADDR", cureUbuntu},
}

func cure(failure string) string {
	for _, c := range cures {
		if strings.Contains(failure, c.complaint) {
			return c.cure
		}
	}
	return cureNamespaces
}
