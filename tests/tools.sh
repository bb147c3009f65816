#!/usr/bin/env bash
# Set up what the tests of pages and documents drive. A test whose tool is missing skips, and says so.
set -euo pipefail
folder=$1

missing=()
command -v chromium >/dev/null || missing+=(chromium fonts-liberation)
command -v soffice >/dev/null || missing+=(libreoffice-writer)
command -v pandoc >/dev/null || missing+=(pandoc)
command -v npm >/dev/null || missing+=(npm)
if ((${#missing[@]})); then
    if command -v apt-get >/dev/null && ((EUID == 0)); then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    else
        echo "Some tests need Debian's ${missing[*]}: sudo apt-get install ${missing[*]}" >&2
    fi
fi

if command -v npm >/dev/null && [[ ! -d $folder/node_modules/axe-core ]]; then
    npm install --silent --no-save --no-audit --ignore-scripts --prefix "$folder" axe-core@4 commonmark-spec@0.31.2
fi
