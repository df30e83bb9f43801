"""The server, the navigation, and the Streamlit pieces that pages share."""
