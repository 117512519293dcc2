"""The Streamlit host, and the routes and services around it."""
