package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// accountFor picks who Postgres runs as when we are root, which it refuses to
// be: the owner of the data where there is some.
func accountFor(home string) (*syscall.Credential, error) {
	if info, err := os.Stat(home); err == nil && stat(info).Uid != 0 {
		return &syscall.Credential{Uid: stat(info).Uid, Gid: stat(info).Gid}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("there is no postgres or nobody account for Postgres, which does not " +
		"run as root: add one, run as another user, or set DATABASE_URL")
}

// reachable names the folder that keeps the account from reaching dir.
func reachable(dir string, account *syscall.Credential) error {
	for at := dir; ; at = filepath.Dir(at) {
		if info, err := os.Stat(at); err == nil && !mayEnter(info, account) {
			return fmt.Errorf("the account that Postgres runs as (uid %d, as it refuses root) cannot enter %s on the way to %s: "+
				"choose a --data-dir outside it, or run `chmod o+x %s`", account.Uid, at, dir, at)
		}
		if at == filepath.Dir(at) {
			return nil
		}
	}
}

func mayEnter(info fs.FileInfo, account *syscall.Credential) bool {
	switch {
	case stat(info).Uid == account.Uid:
		return info.Mode()&0o100 != 0
	case stat(info).Gid == account.Gid:
		return info.Mode()&0o010 != 0
	}
	return info.Mode()&0o001 != 0
}

func stat(info fs.FileInfo) *syscall.Stat_t {
	st, _ := info.Sys().(*syscall.Stat_t)
	return st
}
