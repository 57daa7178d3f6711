"""The certificate that the SMTP listener offers with STARTTLS."""

import ssl
from datetime import timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from service import clock
from service.settings import BadSetting, Settings


def server_context(settings: Settings) -> ssl.SSLContext:
    """Mail servers encrypt to any certificate, so one of our own making is better than none."""
    path = settings.smtp_certificate or settings.kept_file(
        "smtp-certificate.pem", lambda: self_signed(settings.domain)
    )
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(path, password="")
    except OSError as error:
        wanted = "a PEM file with the certificate chain and its key"
        raise BadSetting(f"TURNPOST_SMTP_CERTIFICATE must name {wanted}: {error}.") from error
    return context


def self_signed(host: str) -> str:
    """A key and its certificate, in PEM."""
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host[:64])])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(clock.now() - timedelta(days=1))
        .not_valid_after(clock.now() + timedelta(days=3650))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return (private + certificate.public_bytes(pem)).decode()
