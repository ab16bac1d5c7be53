# Three of @NAME@ on Nomad, each on a port that Nomad chooses:
#
#   nomad var put nomad/jobs/@NAME@ secret=@secret.txt
#   nomad job run -var image=REGISTRY/@NAME@:1 nomad.hcl
#   nomad service info @NAME@
#
# To run the exported folder with no container, pass -var driver=exec -var program=/usr/local/@NAME@/game.
variable "count" { default = 3 }
variable "driver" { default = "docker" }
variable "image" { default = "localhost/@NAME@:latest" }
variable "program" { default = "/usr/local/@NAME@/game" }

locals {
  in_container = var.driver == "docker"
  arguments = [
    "--listen", local.in_container ? "0.0.0.0" : "${NOMAD_IP_game}",
    "--port", "${NOMAD_PORT_game}",
    "--status-listen", local.in_container ? "0.0.0.0" : "${NOMAD_IP_status}",
    "--status-port", "${NOMAD_PORT_status}",
    "--secret-file", "${NOMAD_SECRETS_DIR}/join",
    "--log-format", "json",
    "--drain-seconds", "20",
  ]
}

job "@NAME@" {
  group "servers" {
    count = var.count

    network {
      port "game" {}
      port "status" {}
    }

    # One that stops has lost its game, so Nomad places a new one, on any machine.
    restart {
      attempts = 0
      mode     = "fail"
    }
    reschedule {
      delay          = "5s"
      delay_function = "exponential"
      max_delay      = "2m"
      unlimited      = true
    }

    service {
      name     = "@NAME@"
      provider = "nomad"
      port     = "game"

      check {
        name     = "alive"
        type     = "http"
        port     = "status"
        path     = "/healthz"
        interval = "3s"
        timeout  = "2s"

        check_restart {
          limit = 3
          grace = "30s"
        }
      }
      check {
        name     = "ready"
        type     = "http"
        port     = "status"
        path     = "/readyz"
        interval = "3s"
        timeout  = "2s"
      }
    }

    # For Prometheus to discover.
    service {
      name     = "@NAME@-status"
      provider = "nomad"
      port     = "status"
    }

    task "server" {
      driver = var.driver
      # Longer than --drain-seconds, and no longer than the clients' max_kill_timeout.
      kill_signal  = "SIGTERM"
      kill_timeout = "30s"

      dynamic "config" {
        for_each = local.in_container ? [1] : []
        content {
          image    = var.image
          args     = local.arguments
          ports    = ["game", "status"]
          cap_drop = ["all"]
        }
      }
      dynamic "config" {
        for_each = local.in_container ? [] : [1]
        content {
          command = var.program
          args    = local.arguments
        }
      }

      env {
        XGE_DATA = "${NOMAD_ALLOC_DIR}/data"
      }

      # The task waits until the variable exists.
      template {
        destination = "secrets/join"
        data        = "{{ with nomadVar \"nomad/jobs/@NAME@\" }}{{ .secret }}{{ end }}"
      }

      resources {
        cpu    = 500
        memory = 512
      }
    }
  }
}
