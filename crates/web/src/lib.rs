//! Web search and page reading for Sourcebook.
