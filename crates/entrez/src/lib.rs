//! PubMed and NCBI tools for Sourcebook.
