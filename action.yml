name: Reprodesk
description: Answers a provider's new issue with its reproduction, or checks whether a pull request fixes it. It needs no server and no cloud account.
branding:
  icon: check-circle
  color: purple

inputs:
  token:
    description: Reads the issues and writes the comment. The step that runs a report never has it.
    default: ${{ github.token }}
  provider:
    description: As namespace/name, where the repository is not named like NAMESPACE/terraform-provider-NAME.
    default: ""
  comment:
    description: Whether to answer an issue in a comment. The job summary has the answer either way.
    default: "true"
  scenarios:
    description: A folder of saved scenarios, which a pull request must not bring back.
    default: ""

outputs:
  folder:
    description: The answer, and each issue's saved scenario, to upload as an artifact.
    value: ${{ runner.temp }}/reprodesk/work

# No expression stands inside a script, and none holds an issue's text: that reaches the program only in files.
runs:
  using: composite
  steps:
    - uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/reprodesk/cache
        key: reprodesk-${{ runner.arch }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: reprodesk-${{ runner.arch }}-
    - uses: actions/setup-go@v5
      with:
        go-version: stable
        cache: false
    - uses: mamba-org/setup-micromamba@v2
      with:
        micromamba-binary-path: ${{ runner.temp }}/reprodesk/bin/micromamba
        init-shell: none
        generate-run-shell: false
        post-cleanup: none

    # Ubuntu 24.04 keeps user namespaces from programs that have no AppArmor profile. Your own runner's kernel is left alone.
    - name: Allow the sandbox
      if: runner.environment == 'github-hosted'
      shell: bash
      run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0

    - name: Build Reprodesk
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOCACHE: ${{ runner.temp }}/reprodesk/cache/go
        GOTOOLCHAIN: auto
      run: go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$RUNNER_TEMP/reprodesk/bin/reprodesk" ./cmd/reprodesk

    - name: Fetch the issues
      shell: bash
      env:
        REPRODESK_GITHUB_TOKEN: ${{ inputs.token }}
        REPRODESK_GITHUB_URL: ${{ github.server_url }}
      run: '"$RUNNER_TEMP/reprodesk/bin/reprodesk" action fetch "$RUNNER_TEMP/reprodesk/work"'

    - name: Run them in the sandbox
      shell: bash
      env:
        REPRODESK_GITHUB_TOKEN: ""
        REPRODESK_PROVIDER: ${{ inputs.provider }}
        REPRODESK_SCENARIOS: ${{ inputs.scenarios }}
        REPRODESK_CACHE_DIR: ${{ runner.temp }}/reprodesk/cache
        REPRODESK_CACHE_SIZE: 3GiB
        REPRODESK_COMPILE_CACHE_SIZE: 5GiB
      run: PATH="$RUNNER_TEMP/reprodesk/bin:$PATH" reprodesk action run "$RUNNER_TEMP/reprodesk/work"

    - name: Answer the issue
      if: github.event_name == 'issues' && inputs.comment == 'true'
      shell: bash
      env:
        REPRODESK_GITHUB_TOKEN: ${{ inputs.token }}
        REPRODESK_GITHUB_URL: ${{ github.server_url }}
      run: '"$RUNNER_TEMP/reprodesk/bin/reprodesk" action post "$RUNNER_TEMP/reprodesk/work"'

    - uses: actions/cache/save@v4
      if: ${{ !cancelled() }}
      with:
        path: ${{ runner.temp }}/reprodesk/cache
        key: reprodesk-${{ runner.arch }}-${{ github.run_id }}-${{ github.run_attempt }}
