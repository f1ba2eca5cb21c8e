#!/bin/sh
# Runs a Windows program under Wine, with a C: drive of the build's own and none of Wine's messages.
WINEPREFIX=$(cd "$(dirname "$0")/../.." && pwd -P)/build-windows/wine
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" LC_ALL=C.UTF-8
exec wine "$@"
