SELECT {mention} AS mention, 'view' AS kind, name, sql AS body FROM sqlite_master WHERE type = 'view' AND name = ? COLLATE NOCASE
