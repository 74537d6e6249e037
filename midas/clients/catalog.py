"""The clients: where each keeps its servers on each system, and what its entries need."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

CLAUDE_CODE = "claude-code"


class Location(NamedTuple):
    file: Path
    sign: Path  # exists where the client is in use


class Client(NamedTuple):
    id: str
    name: str
    locations: list[Location]  # the first is the one to create
    program: str | None = None
    key: str = "mcpServers"
    fields: Mapping[str, str] = {}

    def files_in_use(self) -> list[Path]:
        """Empty if the client does not seem to be installed."""
        found = [each.file for each in self.locations if any(map(os.path.lexists, each))]
        return found or ([self.locations[0].file] if self.program and shutil.which(self.program) else [])


def all_clients(platform: str = sys.platform) -> list[Client]:
    home, app = Path.home(), _application_folder(platform)
    code = app / "Code" / "User"
    stdio = {"type": "stdio"}
    claude_code = Location(_moved("CLAUDE_CONFIG_DIR", home) / ".claude.json", claude_settings().parent)
    codex = _in(_moved("CODEX_HOME", home / ".codex"), "config.toml")
    grok = _in(_moved("GROK_HOME", home / ".grok"), "config.toml")
    windsurf = home / ".codeium" / "windsurf", (app if platform == "win32" else home / ".config") / "devin"
    profiles = [Location(file, file) for file in sorted(code.glob("profiles/*/mcp.json"))]
    gemini = _moved("GEMINI_CLI_HOME", home) / ".gemini" / "settings.json"  # other Google tools share the folder
    return [
        Client(CLAUDE_CODE, "Claude Code", [claude_code], "claude", fields=stdio),
        Client("codex", "Codex", [codex], "codex", "mcp_servers"),
        Client("grok-build", "Grok Build", [grok], "grok", "mcp_servers"),
        Client("cursor", "Cursor", [_in(home / ".cursor", "mcp.json")]),
        Client("claude-desktop", "Claude Desktop", [_in(_claude_desktop(platform), "claude_desktop_config.json")]),
        Client("windsurf", "Windsurf", [_in(folder, "mcp_config.json") for folder in windsurf]),
        Client("vscode", "VS Code", [_in(code, "mcp.json"), *profiles], "code", "servers", stdio),
        Client("gemini-cli", "Gemini CLI", [Location(gemini, gemini)], "gemini"),
        Client("cline", "Cline", _cline(code)),
        Client("zed", "Zed", [_in(_zed(platform), "settings.json")], "zed", "context_servers"),
    ]


def claude_settings() -> Path:
    """Where Claude Code keeps its hooks."""
    return _moved("CLAUDE_CONFIG_DIR", Path.home() / ".claude") / "settings.json"


def _in(folder: Path, name: str) -> Location:
    return Location(folder / name, folder)


def _moved(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _application_folder(platform: str) -> Path:
    if platform == "win32":
        return _moved("APPDATA", Path.home() / "AppData" / "Roaming")
    if platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return _moved("XDG_CONFIG_HOME", Path.home() / ".config")


def _claude_desktop(platform: str) -> Path:
    """A packaged Windows install reads its own copy of the roaming folder."""
    packages = _moved("LOCALAPPDATA", Path.home() / "AppData" / "Local") / "Packages"
    packaged = packages.glob("Claude_*/LocalCache/Roaming/Claude") if platform == "win32" else ()
    return min(packaged, default=_application_folder(platform) / "Claude")


def _cline(code: Path) -> list[Location]:
    """The VS Code extension's file, and the command line's."""
    name, extension = "cline_mcp_settings.json", code / "globalStorage" / "saoudrizwan.claude-dev"
    data = _moved("CLINE_DATA_DIR", _moved("CLINE_DIR", Path.home() / ".cline") / "data")
    return [
        Location(extension / "settings" / name, extension),
        Location(_moved("CLINE_MCP_SETTINGS_PATH", data / "settings" / name), data),
    ]


def _zed(platform: str) -> Path:
    if platform == "win32":
        return _application_folder(platform) / "Zed"
    if platform == "darwin":
        return Path.home() / ".config" / "zed"
    return _moved("FLATPAK_XDG_CONFIG_HOME", _application_folder(platform)) / "zed"
