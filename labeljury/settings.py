"""Django settings. Importing them touches no file, so commands that need no data leave no trace."""

from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.http.request import split_domain_port
from django.utils.functional import SimpleLazyObject

from annotation import limits, task
from labeljury import environment

DATA_DIR = environment.data_dir()
AUDIO_DIR = DATA_DIR / "audio"
UPLOAD_DIR = DATA_DIR / "uploads"
RELEASE_DIR = DATA_DIR / "releases"
PUBLIC_URL = environment.public_url()
REDIS_URL = environment.redis_url()
TRUSTED_PROXIES = environment.trusted_proxies()
PROLIFIC_API_URL = environment.variable("PROLIFIC_API_URL") or "https://api.prolific.com/api/v1"
PROLIFIC_COMPLETION_URL = (
    environment.variable("PROLIFIC_COMPLETION_URL")
    or "https://app.prolific.com/submissions/complete"
)
EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, EMAIL_USE_TLS, EMAIL_USE_SSL = (
    environment.mail_server(environment.variable("EMAIL_URL"))
)
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = environment.mail_sender(EMAIL_HOST_USER, PUBLIC_URL)
SENDS_MAIL = bool(EMAIL_HOST)
MODEL_URL, MODEL_KEY = environment.model_url(), environment.model_key()
MODEL_REQUESTS = limits.Limit("LABELJURY_MODEL_REQUESTS", 4, "requests at once").value
MODEL_TIMEOUT = limits.Limit("LABELJURY_MODEL_TIMEOUT", 300, "seconds").value

DEBUG = False
SECRET_KEY = environment.variable("SECRET_KEY") or SimpleLazyObject(
    lambda: environment.stored_secret_key(DATA_DIR)
)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
# What annotators read follows their project's task. All else stays in this language.
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "Arabic"), ("de", "German"), ("es", "Spanish")]
# The second holds what a new project starts with: the shipped tasks and the default texts.
LOCALE_PATHS = [Path(__file__).parent / "locale", Path(task.__file__).parent / "locale"]

INSTALLED_APPS = [
    "labeljury",
    "quality",
    "aggregation",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "labeljury.runtime.middleware.believe_trusted_proxies",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "annotation.views.language.one_language_a_request",
    "annotation.views.repeats.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "labeljury.runtime.middleware.refuse_large_bodies",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "labeljury.runtime.middleware.NotFoundOnceDeleted",
]
CSRF_FAILURE_VIEW = "labeljury.views.errors.expired_form"
ROOT_URLCONF = "labeljury.urls"
WSGI_APPLICATION = "labeljury.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.templates_dir()],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "annotation.views.form_tags",
                "annotation.views.text_tags",
                "labeljury.console.template_tags",
            ],
        },
    }
]

# Served straight from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# Browsers revalidate, so after an upgrade a page never meets an old script.
WHITENOISE_MAX_AGE = 0

AUTH_USER_MODEL = "annotation.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 24 * 60 * 60
    # Whether to bind subdomains to HTTPS, or to preload the domain, is for its owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_MB.value * limits.MEGABYTE
DATA_UPLOAD_MAX_NUMBER_FILES = 2000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["annotation.api.parsers.CarefulJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["annotation.api.listing.ListedFilters"],
    "DEFAULT_PAGINATION_CLASS": "annotation.api.listing.Pages",
    "DEFAULT_SCHEMA_CLASS": "annotation.api.schema.Schema",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle_error",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "labeljury",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": r"/api/v1(/projects/\{slug\})?",
    "DESCRIPTION": "Expect new fields, states and values within this version.",
    # Choices stay inline: many fields share a name, such as `state`, and not their values.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "labeljury.runtime.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Its warnings are a line for each 4xx, which any visitor can cause.
    "loggers": {"django.request": {"level": "ERROR"}},
}
