//! Sourcebook's research workspace: plans, findings, reports, import and export.
